// Gets what the tests need beyond npm's packages: a browser, a display, Electron, and the reference OTF2 tools.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const DEBIAN_PACKAGES = ['chromium', 'firefox-esr', 'xvfb', 'xauth'];
/** Only the tests that use the reference traces and tools need these. */
const REFERENCE_PACKAGES = [
  'gcc',
  'libc6-dev',
  'libopen-trace-format2-dev',
  'otf2-tools',
  'python3-otf2',
  'openmpi-bin',
  'libsimgrid-dev',
];

const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
const ask = (command) => spawnSync(command, { shell: true, encoding: 'utf8' }).stdout.trim();
const hasReferences = existsSync(process.env.IDLEWAVE_SHARED ?? '../shared');

function installDebianPackages() {
  const missing = [...DEBIAN_PACKAGES, ...(hasReferences ? REFERENCE_PACKAGES : [])].filter(
    (name) => !ask(`dpkg-query --status ${name}`).includes('ok installed'),
  );
  if (missing.length === 0) return;
  console.error(`The tests need these system packages: ${missing.join(' ')}`);
  const asRoot = process.getuid() === 0 ? '' : 'sudo';
  const apt = `${asRoot} env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120`;
  if (!run(`${apt} update && ${apt} install -y --no-install-recommends ${missing.join(' ')} >/dev/null`))
    process.exit(1);
}

if (process.platform === 'linux' && ask('. /etc/os-release && echo $ID') === 'debian') installDebianPackages();
else if (!process.env.IDLEWAVE_CHROMIUM) run('npx playwright install chromium');

// On Linux the reference tools bring a runtime. If there is none, the tests under Electron say that they are skipped.
const hasRuntime = process.env.ELECTRON_OVERRIDE_DIST_PATH || (hasReferences && process.platform === 'linux');
if (!hasRuntime) run('npx install-electron');
