// The entry of the `idlewave` command.

import { useCodeCache } from '../../disk/code-cache';

useCodeCache();
void import('./main');
