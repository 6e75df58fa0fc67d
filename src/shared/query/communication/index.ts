import { collectiveSummary } from './collective-summary';
import { messageMatrix } from './message-matrix';
import { messageSizes } from './message-sizes';
import { ioSummary, oneSidedSummary } from './transfer-summary';

export const communicationQueries = { messageMatrix, messageSizes, collectiveSummary, ioSummary, oneSidedSummary };
