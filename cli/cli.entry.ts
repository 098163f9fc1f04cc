import { keepHeapSmall } from '../core/system/heap';
import { main } from './main';

keepHeapSmall();
process.exitCode = await main(process.argv.slice(2));
