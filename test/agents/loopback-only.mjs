// Loaded into each agent before its own code. A connection to another machine is noted, and never made.
import { appendFileSync } from 'node:fs';
import { Socket } from 'node:net';

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : second;
  appendFileSync(process.env.CONNECTIONS_FILE, `${host}\n`);
  if (host !== '127.0.0.1') throw new Error(`The agent tried to reach ${host}.`);
  return connect.apply(this, args);
};
appendFileSync(process.env.PROCESSES_FILE, `${process.pid}\n`);
