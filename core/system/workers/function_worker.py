"""Calls a user's function for each line of input. protocol.ts describes the lines."""

import sys

# A file of the user's that is named like a standard module must not shadow the imports below.
user_path = sys.path[:]
sys.path[:] = [folder for folder in sys.path if folder]

import importlib
import importlib.util
import json
import os
import time
import traceback

scope, scope_source = None, os.environ.pop("CASETRACE_SCOPE")
if "CASETRACE_ADDRESS" in os.environ:
    names = {}
    exec(scope_source, names)
    scope = names["AttemptScope"](os.environ["CASETRACE_ADDRESS"], "CASETRACE_FLUSH_SPANS" in os.environ)

sys.path[:] = user_path

# The channel moves off the standard streams, so that not even a C library or a child process can write into it.
requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)

loop = None


def load(file, name):
    folder, base = os.path.split(file)
    parts = [os.path.splitext(base)[0]]
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != os.path.dirname(folder):
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    sys.path.insert(0, folder)
    if len(parts) > 1:
        module = importlib.import_module(".".join(parts))
    else:
        spec = importlib.util.spec_from_file_location(parts[0], file)
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(parts[0], module)
        spec.loader.exec_module(module)
    function = getattr(module, name, None)
    if callable(function):
        return function
    known = [key for key, value in vars(module).items() if callable(value) and getattr(value, "__module__", "") == module.__name__]
    raise LookupError('%s has no function "%s". It defines: %s.' % (base, name, ", ".join(known) or "none"))


def headline(error):
    """Its class and message first. A syntax error's place, which Python prints ahead of them, is indented."""
    return sorted(traceback.format_exception_only(type(error), error), key=lambda line: line.startswith(" "))


def describe(error):
    """The exception, what caused it, and the frames in the user's own files or else those in libraries."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    library = os.path.dirname(os.__file__) + os.sep
    own = [frame for frame in frames if "-packages" + os.sep not in frame.filename and not frame.filename.startswith(library)]
    why = [] if error.__cause__ is None else ["Caused by ", *headline(error.__cause__)]
    places = ['  File "%s", line %s, in %s\n' % (frame.filename, frame.lineno, frame.name) for frame in (own or frames)[-4:]]
    return "".join(headline(error) + why + places).rstrip()


def awaited(value):
    """One event loop serves every call, since async clients are bound to the loop that first used them."""
    global loop
    if not hasattr(value, "__await__"):
        return value
    if loop is None:
        import asyncio

        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
    return loop.run_until_complete(value)


def to_json(value):
    """SDK messages are pydantic models, and results are often dataclasses or hold dates."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if hasattr(value, "__dataclass_fields__"):
        return {field: getattr(value, field) for field in value.__dataclass_fields__}
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError("it holds a %s" % type(value).__name__)


def call(function, args):
    """What a call returned or raised. It is written out at once, since work that goes on may change the value."""
    start = time.perf_counter()
    try:
        reply = {"value": awaited(function(*args))}
    except Exception as error:
        reply = {"fault": "raised " + describe(error)}
    reply["ms"] = (time.perf_counter() - start) * 1000
    try:
        return json.dumps(reply, default=to_json, allow_nan=False)
    except Exception as error:
        return json.dumps({"fault": "returned a value that is not JSON: %s." % error, "ms": reply["ms"]})


def serve(function, request):
    if scope:
        scope.enter(request["address"])
    line = call(function, request["args"])
    return '{"busy":true,' + line[1:] if scope and scope.settle(loop) else line


def send(line):
    sys.stdout.flush()
    sys.stderr.flush()
    replies.write(line.encode() + b"\n")
    replies.flush()


def main():
    file, name, root = sys.argv[1:]
    sys.argv[:] = [file]
    # An adapter in evals/ imports the agent from the project's root. It comes last, so that it shadows nothing.
    sys.path.append(root)
    try:
        function = load(file, name)
    except Exception as error:
        send(json.dumps({"fault": "could not be loaded: " + describe(error)}))
        return
    if scope:
        scope.loaded()
    send("{}")
    for line in requests:
        send(serve(function, json.loads(line)))


main()
