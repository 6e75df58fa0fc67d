import { collectiveSummary } from './collective-summary';
import { ioSummary } from './io-summary';
import { messageMatrix } from './message-matrix';
import { messageSizes } from './message-sizes';

export const communicationQueries = { messageMatrix, messageSizes, collectiveSummary, ioSummary };
