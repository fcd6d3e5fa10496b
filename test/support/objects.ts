import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Loose } from '.';

/** A plain object, whose construct has its name for an id. */
export function addObject(
  scope: Construct,
  apiVersion: string,
  kind: string,
  name: string,
  { metadata, ...content }: Loose = {},
): ApiObject {
  return new ApiObject(scope, name, { apiVersion, kind, metadata: { name, ...metadata }, ...content });
}
