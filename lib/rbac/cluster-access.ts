import { Construct, type IConstruct } from 'constructs';
import {
  addReferences,
  addRule,
  Component,
  labelName,
  object,
  onSynthesis,
  PlainObject,
  readProps,
  reporter,
  targetOf,
} from '../extend';
import type { Report } from '../extend';
import { ACCOUNTS_AS_USERS, RBAC_GROUP } from '../kubernetes/kinds';
import { BINDING_ANNOTATION, checkBindings, ROLE_REFERENCES } from './binding-rules';
import type { GrantListing } from './cli-data';
import { checkForController, controllerShares, readGrant, type Grant, type GrantProps } from './grant';
import { checkNames } from './name-rules';
import { isTke, normalize, titleOfSubject, toBindingSubject } from './subjects';
import type { KubeSubject, Subject, TkeSubject } from './subjects';
import { controller, type ExistingTkeAuthController, type TkeAuthController } from './tke/auth-controller';
import { identities, type TkeIdentities } from './tke/identities';
import { writeUsers } from './tke/users-yaml';

export interface ClusterAccessProps {
  /** Binds TKE accounts directly, by the CommonNames in a lock file. */
  readonly identities?: TkeIdentities;
  /** Leaves the bindings to tke-auth-controller: each grant becomes one of its ConfigMaps. */
  readonly controller?: TkeAuthController | ExistingTkeAuthController;
}

const PROPS = object<ClusterAccessProps>({ identities, controller });

/** Who has which role in a cluster. */
export class ClusterAccess extends Component {
  private readonly props: ClusterAccessProps;
  private readonly subjects: (readonly Subject[])[] = [];

  constructor(scope: Construct, id: string, props: ClusterAccessProps = {}) {
    super(scope, id);
    const { identities, controller } = (this.props = readProps(this, PROPS, props));
    if (identities && controller) {
      reporter(this)({
        message: 'it has both `identities` and `controller`, and the controller resolves accounts by itself.',
        fix: 'Keep one. To use both ways, create two ClusterAccess constructs.',
      });
    }
    if (controller) this.checkSameTarget(controller, reporter(this));
    addRule(this, checkBindings);
    addReferences(this, ...ROLE_REFERENCES);
    if (!identities) return;
    const accounts = (): TkeSubject[] => normalize(this.subjects.flat().filter(isTke));
    addRule(this, ({ report }) => report(this, identities._problems(accounts())));
    onSynthesis(this, ({ addCliData }) => addCliData('tke', identities._needs(accounts())));
  }

  /** Gives a role to people. The binding is named after both, since the role of a binding cannot change. */
  grant(name: string, props: GrantProps): void {
    const id = labelName.read(name, 'grant name', reporter(this)) as string | undefined;
    if (id === undefined) return void readGrant('', props, reporter(this));
    if (this.node.tryFindChild(id)) {
      return reporter(this)({ message: `duplicate grant "${id}".`, fix: 'Merge the two, or give one another name.' });
    }
    const scope = new Construct(this, id);
    let valid = true;
    const report: Report = (problem) => {
      valid &&= problem.check !== undefined;
      reporter(scope)(problem);
    };
    const grant = readGrant(id, props, report);
    if (!grant) return;
    this.check(grant, report);
    this.subjects.push(grant.subjects);
    // A grant with a mistake in it must never become access, not even in a listing.
    if (!valid) return;

    onSynthesis(scope, ({ addCliData }) => addCliData('grants', this.listingOf(grant)));
    checkNames(scope, grant);
    if (grant.subjects.length === 0) return;
    if (this.props.controller) addConfigMaps(scope, grant, this.props.controller);
    else addBindings(scope, grant, () => grant.subjects.flatMap((subject) => this.resolve(subject)));
  }

  private check(grant: Grant, report: Report): void {
    const { identities, controller } = this.props;
    const accounts = grant.subjects.filter(isTke);
    if (grant.role.definition) this.checkSameTarget(grant.role.definition, report);
    if (controller) checkForController(grant, report);
    else if (!identities && accounts.length > 0) {
      report({
        message: `nothing gives the CommonName of ${accounts.map(titleOfSubject).join(', ')}.`,
        fix:
          "Give the ClusterAccess `identities: TkeIdentities.fromLockFile('tke.lock.json')` and run " +
          '`keelson rbac resolve`, or give it a `controller`.',
      });
    }
  }

  private checkSameTarget(other: IConstruct, report: Report): void {
    if (targetOf(other) === targetOf(this)) return;
    report({
      message: `${other.node.path} is not under the same target, so this cluster would not have it.`,
      fix: 'Create it under the same target.',
    });
  }

  /** An account that is not resolved gives no subject, and fails synthesis. */
  private resolve(subject: Subject): KubeSubject | [] {
    if (!isTke(subject)) return subject;
    const identity = this.props.identities?._find(subject);
    return identity ? { kind: 'User', name: identity.commonName } : [];
  }

  private listingOf({ name, role, namespaces, subjects }: Grant): GrantListing {
    return {
      grant: name,
      role: { kind: role.kind, name: role.name },
      namespaces,
      viaController: this.props.controller !== undefined,
      subjects: subjects.map((subject) => {
        if (!isTke(subject)) return subject;
        const given = subject.type === 'email' ? { userName: subject.name } : { subAccountId: subject.name };
        return { kind: 'User', ...given, ...this.props.identities?._find(subject) };
      }),
    };
  }
}

function addBindings(scope: Construct, { bindingName, role, namespaces }: Grant, subjects: () => KubeSubject[]): void {
  for (const namespace of namespaces ?? [undefined]) {
    new PlainObject(scope, namespace ?? 'cluster', {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding',
      name: bindingName,
      namespace,
      body: () => ({
        // Without this annotation, Terraform cannot remove a person who is listed before a service account.
        ...(subjects().some(({ kind }) => kind === 'ServiceAccount') && {
          metadata: { annotations: { [ACCOUNTS_AS_USERS]: 'true' } },
        }),
        roleRef: { apiGroup: RBAC_GROUP, kind: role.kind, name: role.name },
        subjects: normalize(subjects()).map(toBindingSubject),
      }),
    });
  }
}

function addConfigMaps(scope: Construct, grant: Grant, server: TkeAuthController | ExistingTkeAuthController): void {
  for (const { suffix, accounts } of controllerShares(grant.subjects)) {
    // The name leaves out the role, so that the controller replaces an old role with a new one in one pass.
    const configMap = new PlainObject(scope, `users${suffix}`, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      name: `tke-auth-${grant.name}${suffix}`,
      namespace: server.namespace,
      body: () => ({
        metadata: { annotations: { [BINDING_ANNOTATION]: 'true' } },
        data: {
          bindingName: grant.bindingName + suffix,
          roleName: grant.role.name,
          users: writeUsers(accounts),
        },
      }),
    });
    if ('_serve' in server) server._serve(configMap, grant.role.name);
  }
}
