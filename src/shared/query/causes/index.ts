import { criticalPathProfile, criticalPathProfileIn } from './critical-path-profile';
import { criticalPiece } from './critical-piece';
import { delayCosts } from './delay-costs';
import { waitCosts, waitOfCall, waitOfCallRow } from './wait-of-call';
import { whyWait } from './why-wait';

export const causeQueries = {
  criticalPathProfile,
  criticalPathProfileIn,
  criticalPiece,
  delayCosts,
  waitCosts,
  waitOfCall,
  waitOfCallRow,
  whyWait,
};
