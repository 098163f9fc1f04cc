import { expect, test } from 'vitest';
import { runTagged } from '../targets/support/late-work';

const run = (body, atLoad = '') =>
  runTagged(
    { python: { path: 'agent.py', function: 'answer' } },
    {
      'agent.py': `
import asyncio, concurrent.futures, json, os, queue, threading, urllib.parse, urllib.request
URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
def body_of(tag): return json.dumps({"model": tag, "messages": []}).encode()
def ask(tag): urllib.request.urlopen(URL, body_of(tag)).read()
async def ask_async(tag, delay=0):
    await asyncio.sleep(delay)
    url, body = urllib.parse.urlparse(URL), body_of(tag)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    writer.write(b"POST %s HTTP/1.0\\r\\ncontent-length: %d\\r\\n\\r\\n%s" % (url.path.encode(), len(body), body))
    await reader.read()
    writer.close()
pool = concurrent.futures.ThreadPoolExecutor()
${atLoad}
async def answer(request):
    id = request["case"]
    ${body}
    return "%d %s" % (os.getpid(), os.environ["OPENAI_BASE_URL"])`,
    },
  );

test.each(['ask(id)', 'await ask_async(id)', 'pool.submit(ask, id).result()'])(
  'each attempt of a reused worker has its own address: %s',
  async (body) => {
    expect(await run(body)).toEqual({ calls: ['a', 'b', 'c'], workers: 1, addresses: 3 });
  },
);

test.each([
  'threading.Timer(0.1, ask, ["late-" + id]).start()',
  'asyncio.ensure_future(ask_async("late-" + id, 0.1))',
  'asyncio.get_running_loop().call_later(0.1, ask, "late-" + id)',
])('a call begun after the function has returned is filed with the attempt that caused it: %s', async (late) => {
  expect((await run(`ask(id); ${late}`)).calls).toEqual(['a late-a', 'b late-b', 'c late-c']);
});

test.each([
  ['a task', 'asyncio.ensure_future(ask_async("late", 60))', ''],
  ['a thread of its own', 'pass', 'threading.Thread(target=lambda: ask(queue.Queue().get()), daemon=True).start()'],
])('a worker that has %s waiting serves no other attempt', async (_what, late, atLoad) => {
  expect(await run(`ask(id); ${late}`, atLoad)).toMatchObject({ calls: ['a', 'b', 'c'], workers: 3 });
});
