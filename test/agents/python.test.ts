import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { project, REPOSITORY } from '../support/project';
import { casesFor, runSuite } from '../targets/support/run';
import { customerCases, expectScripted, toolModel } from '../targets/support/tool-model';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const target = { python: { path: 'agent.py', function: 'answer' } };
const runPython = (source, suite = {}, options = {}) =>
  runSuite({ target, ...suite }, { files: { 'agent.py': source }, concurrency: 1, ...options });

test('the example passes', async () => {
  const { summary } = await project().json(['run', join(REPOSITORY, 'examples/python')]);
  expect(summary).toMatchObject({ total: 3, pass: 3 });
});

test('whatever is printed, by Python or below it, goes to the log of its case', async () => {
  const query = 'é😀\u2028\n';
  const { trace, log } = await runPython(
    `import os
def answer(request):
    print("from print 😀")
    os.write(1, b"from C\\n")
    return request["inputs"]["query"]`,
    { cases: [{ id: 'a', inputs: { query } }] },
    { env: { LC_ALL: 'C' } },
  );
  expect(trace.output).toBe(query);
  expect(log).toMatch(/^from print 😀\r?\nfrom C\r?\n$/);
});

test('async calls share one worker and one event loop', async () => {
  const { all } = await runPython(
    `import asyncio
loops = []
async def answer(request):
    await asyncio.sleep(0)
    loops.append(asyncio.get_running_loop())
    return [len(loops), len(set(loops))]`,
    { cases: casesFor('a', 'b') },
  );
  expect(all.map(({ trace }) => trace.output)).toEqual(['[1,1]', '[2,1]']);
});

test('each fault costs one case', async () => {
  const { cases } = await runPython(
    `import dataclasses, datetime, sys
@dataclasses.dataclass
class Reply:
    output: object
def answer(request):
    case = request["case"]
    if case == "raises": raise KeyError("sku") from OSError("down")
    if case == "library": __import__("json").loads("")
    if case == "exits": sys.exit("giving up")
    while case == "loops": pass
    return {"none": None, "nan": float("nan"), "opaque": object(), "fine": Reply(datetime.date(2027, 1, 2))}[case]`,
    { timeout_ms: 3000, cases: casesFor('raises', 'library', 'exits', 'loops', 'none', 'nan', 'opaque', 'fine') },
  );
  expect(cases.raises.trace.error).toMatch(/raised KeyError: 'sku'\nCaused by OSError: down\n.*agent.py", line 7/);
  expect(cases.library.trace.error.match(/File .*/g)).toEqual([expect.stringContaining('agent.py')]);
  expect(cases.exits.trace.error).toMatch(/exited with code 1.\ngiving up/);
  expect(cases.loops.trace.error).toContain('timed out');
  expect(cases.none.trace.error).toContain('returned nothing');
  expect(cases.nan.trace.error).toContain('not JSON');
  expect(cases.opaque.trace.error).toContain('not JSON');
  expect(cases.fine.trace.output).toBe('2027-01-02');
});

test.each([
  ['def reply(request): pass', /no function "answer". It defines: reply/],
  ['import not_installed', /No module named 'not_installed'/],
  ['def answer(:', /SyntaxError[^]*agent.py", line 1/],
])('a file that cannot load says why: %s', async (source, cause) => {
  expect((await runPython(source)).trace.error).toMatch(cause);
});

test("a function in a package runs in the project's virtual environment", async () => {
  const files = {
    'src/shop/__init__.py': '',
    'src/shop/where.py': 'import sys\nprefix = sys.prefix',
    'src/shop/agent.py': 'from .where import prefix\ndef answer(request): return prefix',
  };
  const prepare = (home) => execa(PYTHON, ['-m', 'venv', '--without-pip', home.path('.venv')]);
  const { trace, home } = await runSuite(
    { target: { python: { ...target.python, path: 'src/shop/agent.py' } } },
    { files, prepare },
  );
  expect(trace.output).toBe(home.path('.venv'));
});

test('an adapter in a subfolder imports the agent from the root, even of a project with no marker yet', async () => {
  const { json, cli, path } = project({
    'agent.py': 'def chat(text): return text.upper()',
    'evals/adapter.py': 'from agent import chat\ndef answer(request): return chat(request["inputs"]["query"])',
    'evals/a.cases.yaml': JSON.stringify({
      target: { python: { path: 'adapter.py', function: 'answer' } },
      cases: casesFor('hi'),
    }),
  });
  rmSync(path('.git'), { recursive: true });
  expect((await cli(['doctor'])).stdout).toContain('HI');
  expect((await json(['run'])).results[0].output).toBe('HI');
});

test('its model calls are recorded by the proxy, at 16 at once', async () => {
  const { url } = await toolModel({ together: 16 });
  const { all } = await runPython(
    `import json, os, urllib.request
URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
def answer(request):
    messages = request["messages"]
    while True:
        with urllib.request.urlopen(URL, json.dumps({"model": "m", "messages": messages}).encode()) as response:
            message = json.load(response)["choices"][0]["message"]
        if "tool_calls" not in message:
            return message["content"]
        messages += [message] + [{"role": "tool", "tool_call_id": call["id"], "content": call["function"]["arguments"]} for call in message["tool_calls"]]`,
    { target: { ...target, capture: 'proxy', upstream: { openai: `${url}/v1` } }, cases: customerCases(24) },
    { concurrency: 16 },
  );
  expect(all).toHaveLength(24);
  for (const { id, trace } of all) expectScripted(id, trace);
});
