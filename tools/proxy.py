"""A TCP proxy on loopback that can simulate the latency and bandwidth of a connection to Binder."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from threading import Event, Thread
from time import monotonic

ROUND_TRIP_SECONDS = 0.1
BITS_PER_SECOND = 10e6
CHUNK_BYTES = 2**14


@dataclass
class Proxy:
    port: int
    is_throttled: bool = False  # It can be set at any time, such as after page load.


@contextmanager
def start_proxy(upstream_port: int) -> Iterator[Proxy]:
    listener = socket.create_server(("127.0.0.1", 0))
    proxy = Proxy(port=listener.getsockname()[1])
    stop_event = Event()

    async def serve_until_stopped() -> None:
        handler = partial(_handle_connection, proxy, upstream_port)
        server = await asyncio.start_server(handler, sock=listener)
        await asyncio.to_thread(stop_event.wait)
        server.close()

    thread = Thread(target=asyncio.run, args=[serve_until_stopped()])
    thread.start()
    try:
        yield proxy
    finally:
        stop_event.set()
        thread.join()


async def _handle_connection(
    proxy: Proxy,
    upstream_port: int,
    client_reader: asyncio.StreamReader,
    client_writer: asyncio.StreamWriter,
) -> None:
    with suppress(OSError, asyncio.CancelledError), closing(client_writer):
        upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", upstream_port)
        for writer in (client_writer, upstream_writer):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with closing(upstream_writer):
            await asyncio.gather(
                _forward_stream(proxy, client_reader, upstream_writer),
                _forward_stream(proxy, upstream_reader, client_writer),
            )


async def _forward_stream(
    proxy: Proxy, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """Copy `reader` to `writer`. If throttled, delay a chunk by its transmission and latency."""
    in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def deliver_chunks() -> None:
        while True:
            arrival_time, chunk = await in_flight.get()
            if arrival_time > monotonic():
                await asyncio.sleep(arrival_time - monotonic())
            if not chunk:
                break
            writer.write(chunk)
        writer.close()

    delivery_task = asyncio.create_task(deliver_chunks())
    transmission_end = 0.0
    while True:
        try:
            chunk = await reader.read(CHUNK_BYTES)
        except OSError:
            chunk = b""  # Treat a reset as the end of the stream.
        transmission_end = max(transmission_end, monotonic())
        latency = 0.0
        if proxy.is_throttled:
            transmission_end += 8 * len(chunk) / BITS_PER_SECOND
            latency = ROUND_TRIP_SECONDS / 2
        in_flight.put_nowait((transmission_end + latency, chunk))
        if not chunk:
            break
    await delivery_task
