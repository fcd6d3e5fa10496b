// A service of a team's own: external-dns for Cloudflare, with its token kept out of the output.
import type { Construct } from 'constructs';
import { dependsOn, ManagedSecret, type SecretRef, type Values } from 'keelson';
import { addRule, CHART_FIELDS, ChartComponent, chartValues, listOf, object, required } from 'keelson/extend';
import { secretText, text, type ChartDefinition, type ChartProps, type RuleContext } from 'keelson/extend';

export interface ExternalDnsProps extends ChartProps {
  /** The zones in which it may write records. */
  readonly domains: readonly string[];
  /** A Cloudflare API token that may edit those zones. */
  readonly token: SecretRef;
}

const DOMAIN = text({ pattern: /^([a-z0-9-]+\.)+[a-z]+$/, expected: 'a domain such as example.com' });

const CHART: ChartDefinition<ExternalDnsProps> = {
  chart: 'external-dns',
  repoUrl: 'https://kubernetes-sigs.github.io/external-dns',
  version: '1.21.1',
  namespace: 'external-dns',
  props: object<ExternalDnsProps>({
    ...CHART_FIELDS,
    domains: required(listOf(DOMAIN, 1)),
    token: required(secretText),
  }),
  configure: ({ name, domains }) => ({
    values: {
      provider: { name: 'cloudflare' },
      domainFilters: domains,
      env: [{ name: 'CF_API_TOKEN', valueFrom: { secretKeyRef: { name: `${name}-token`, key: 'token' } } }],
    },
  }),
};

export class ExternalDns extends ChartComponent<Values, ExternalDnsProps> {
  constructor(scope: Construct, id: string, props: ExternalDnsProps) {
    super(scope, id, props, CHART);
    const { name, namespace, token } = this.checkedProps;
    const secret = new ManagedSecret(this, 'token', { name: `${name}-token`, namespace, data: { token } });
    dependsOn(this.addon, secret);
    addRule(this, 'acme/dns-owner', (context) => this.checkOwner(context));
  }

  /** With the policy "sync" it deletes records, and only the owner id tells it which are its own. */
  private checkOwner({ report }: RuleContext): void {
    if (!chartValues(this.addon).possible.some(({ policy, txtOwnerId }) => policy === 'sync' && !txtOwnerId)) return;
    report(this, {
      message: 'it has the policy "sync" and no txtOwnerId, so it would delete the records of other clusters.',
      fix: "Set txtOwnerId to the cluster's name.",
    });
  }
}
