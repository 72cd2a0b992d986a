export function decompress(blob, type = "application/octet-stream") {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export async function createScriptUrl(gzippedBlob) {
  return URL.createObjectURL(await decompress(gzippedBlob, "text/javascript").blob());
}
