// Node's own modules have a code cache only while V8's flags are unchanged, so those that the server needs come first.
import 'node:child_process';
import 'node:crypto';
import 'node:net';
import module from 'node:module';
import { stayLean } from '../core/system/heap';
import type * as Server from './start';

/** From Node 22.10 on, compiled code is kept for later starts. */
const cache = module as { enableCompileCache?(): void; flushCompileCache?(): void };

cache.enableCompileCache?.();
stayLean();
(module.createRequire(import.meta.url)('./language-server.cjs') as typeof Server).startServer();
// Node would wait for an orderly exit, and editors often kill their servers.
cache.flushCompileCache?.();
