#!/usr/bin/env node
import { cacheCompiledCode } from '../core/system/compile-cache';

cacheCompiledCode();
const { main } = await import('./main');
process.exitCode = await main(process.argv.slice(2));
