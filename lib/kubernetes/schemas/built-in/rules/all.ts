import { ACCESS_RULES } from './access';
import { ADMISSION_RULES } from './admission';
import { CONTAINER_RULES } from './containers';
import { JOB_RULES } from './jobs';
import type { Rules } from './makers';
import { NETWORK_RULES } from './network';
import { POD_RULES } from './pods';
import { RESOURCE_RULES } from './resources';
import { SCHEDULING_RULES } from './scheduling';
import { SERVICE_RULES } from './services';
import { VOLUME_RULES } from './volumes';
import { WORKLOAD_RULES } from './workloads';

/** The rules of every type but the few that nearly every app has. */
export const RULES: Rules = {
  ...ACCESS_RULES,
  ...ADMISSION_RULES,
  ...CONTAINER_RULES,
  ...JOB_RULES,
  ...NETWORK_RULES,
  ...POD_RULES,
  ...RESOURCE_RULES,
  ...SCHEDULING_RULES,
  ...SERVICE_RULES,
  ...VOLUME_RULES,
  ...WORKLOAD_RULES,
};
