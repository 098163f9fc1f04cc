import { cpus, totalmem } from 'node:os';
import { execa } from 'execa';
import { SEED } from './support/inputs.mjs';
import { installPeers, PEERS } from './support/peers.mjs';

const GROUPS = ['runner', 'editing', 'viewing', 'importing', 'scaling'];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (wanted.some((name) => !GROUPS.includes(name))) refuse(`The groups are ${GROUPS.join(', ')}.`);
if (process.platform !== 'linux') refuse('The benchmark needs Linux, to cut the peers off from the network.');
if (major < 22 || (major === 22 && minor < 22))
  refuse('The peers need Node 22.22 or later, and all sides run on one Node.');

if (process.env.CASETRACE_BENCH_ISOLATED) {
  // Exiting in order removes the scratch files and ends the editor.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  const peers = Object.entries(PEERS).map((peer) => peer.join(' '));
  const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, Node ${process.versions.node}, ${peers.join(', ')}, seed ${SEED}.`);
  for (const name of wanted) await (await import(`./${name}.mjs`)).default();
  // Nothing that a server or a browser left open may keep the benchmark from ending.
  process.exit();
} else {
  await installPeers();
  await execa('npm', ['run', 'package'], { stdout: 'ignore', stderr: 'inherit' });
  // The peers call home even with telemetry off, so all runs in a network namespace that has only loopback.
  const inside = [
    'sh',
    '-c',
    'ip link set lo up && exec "$@"',
    '-',
    process.execPath,
    '--no-warnings',
    import.meta.filename,
    ...wanted,
  ];
  const options = { stdio: 'inherit', reject: false, env: { CASETRACE_BENCH_ISOLATED: '1', NO_COLOR: '1' } };
  process.exitCode = (await execa('unshare', ['--map-root-user', '--net', ...inside], options)).exitCode ?? 1;
}
