import { functionProfile } from './function-profile';

export const profileQueries = { functionProfile };
