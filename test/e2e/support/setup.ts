import { installTools } from './tools';
import { upstreamFolder } from './upstream';

/** Jest's globalSetup, so that first downloads count against no test's timeout. */
export default async function setup(): Promise<void> {
  await installTools('main');
  await upstreamFolder();
}
