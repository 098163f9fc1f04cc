// A shop assistant with no model and no dependencies. It reads a request on stdin and writes its reply on stdout.
import { json } from 'node:stream/consumers';
import { answer } from './agent/assistant.mjs';
import * as careful from './agent/careful.mjs';
import * as naive from './agent/naive.mjs';
import { createRecorder } from './agent/recorder.mjs';

const { messages, config } = await json(process.stdin);
const strategy = config?.name === 'naive' ? naive : careful;
const recorder = createRecorder();
const output = await answer(messages, strategy, recorder);

console.log(JSON.stringify({ output, steps: recorder.steps }));
