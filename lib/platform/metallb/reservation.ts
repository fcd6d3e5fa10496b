import type { IConstruct } from 'constructs';
import { matching, reporter, textOrToken, type Component } from '../../extend';
import { addressKey } from './service-rules';

const RESERVATION = Symbol.for('keelson.Reservation');

/** A fixed address for one LoadBalancer Service. */
export interface Reservation {
  /** The address, exactly as it was given to `reserve`. */
  readonly address: string;
  /** Put these on a Service to give it the address. */
  readonly annotations: Readonly<Record<string, string>>;
  /** The MetalLB that assigns the address. Make the Service depend on it. */
  readonly source: IConstruct;
}

export const reservation = matching(
  'a reserved address, such as metallb.reserve("192.0.2.10")',
  (value) => typeof value === 'object' && value !== null && RESERVATION in value,
);

const ADDRESS = textOrToken({ pattern: /\S/, expected: 'an IP address as text, such as "192.0.2.10"' });

/** Adds the address to `reserved`, where synthesis checks it. */
export function reserve(source: Component, reserved: string[], given: string, version?: string): Reservation {
  const address = ADDRESS.read(given, 'address', reporter(source)) as string | undefined;
  if (address !== undefined) reserved.push(address);
  const result = { address: address ?? '', annotations: { [addressKey(version)]: address ?? '' }, source };
  return Object.defineProperty(result, RESERVATION, { value: true });
}
