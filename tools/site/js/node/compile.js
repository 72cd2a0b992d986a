// Usage: node compile.js DIRECTORY RUNTIME_PATH OPTIMIZATION_LEVEL
// Writes NAME.pyc beside each NAME.py, with Pyodide's Python: bytecode is specific to a version.
import process from "node:process";
import { loadPyodide } from "pyodide";

const [directory, runtimePath, level] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/sources", directory);
const compileDirectory = pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

def compile_directory(runtime_path, level):
    for path in Path("/sources").rglob("*.py"):
        name = path.relative_to("/sources")
        compile(
            path,
            cfile=path.with_suffix(".pyc"),
            dfile=f"{runtime_path}/{name}",
            doraise=True,
            optimize=0 if "pyodide" in name.parts[0] else level,  # Pyodide reads its docstrings.
            invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
        )

compile_directory
`);
try {
  compileDirectory(runtimePath, Number(level));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
