// `npm start [-- TRACE]`: the `idlewave` command, on the example unless it is given something else.
import './set-up.mjs';

if (process.argv.length === 2) process.argv.push('examples/halo-chain/traces.otf2');
// npm moves to the project's folder, but the user's paths start from where the command was typed.
else process.chdir(process.env.INIT_CWD ?? '.');
await import('../bin/idlewave.js');
