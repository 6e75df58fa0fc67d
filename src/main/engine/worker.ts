import { useCodeCache } from '../disk/code-cache';
import type { Job } from './jobs';

useCodeCache();
const loaded = Promise.all([import('./jobs'), import('./forgetting').then(({ forgetWhenTold }) => forgetWhenTold())]);

export default async (job: Job) => (await loaded)[0].runJob(job);
