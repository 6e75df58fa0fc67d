import { criticalPathProfile } from './critical-path-profile';
import { delayCosts } from './delay-costs';
import { whyWait } from './why-wait';

export const causeQueries = { criticalPathProfile, delayCosts, whyWait };
