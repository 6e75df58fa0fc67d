import { forgetWhenTold } from './forgetting';

forgetWhenTold();

export { runJob as default } from './jobs';
