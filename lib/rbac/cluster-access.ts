import { Construct, type IConstruct } from 'constructs';
import type { Report } from '../core/validation/findings';
import { ACCOUNTS_AS_USERS, RBAC_GROUP } from '../kubernetes/kinds';
import { Manifest } from '../core/constructs/manifest';
import { Member } from '../core/constructs/component';
import { labelName } from '../kubernetes/names';
import { atSynthesis, reporter } from '../core/model/construct-state';
import { object } from '../core/validation/shapes';
import { targetOf } from '../core/constructs/target';
import { BINDING_ANNOTATION, checkBindings } from './binding-rules';
import { checkForController, controllerShares, readGrant, type Grant, type GrantProps } from './grant';
import { checkNames } from './name-rules';
import { addNote, type GrantNote } from './cli-data';
import { isTke, normalize, titleOfSubject, toBindingSubject, type KubeSubject, type Subject } from './subjects';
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
export class ClusterAccess extends Member {
  private readonly props: ClusterAccessProps;
  private readonly subjects: (readonly Subject[])[] = [];

  constructor(scope: Construct, id: string, props: ClusterAccessProps = {}) {
    super(scope, id);
    const { identities, controller } = (this.props = this._read(PROPS, props));
    if (identities && controller) {
      this._report({
        message: 'it has both `identities` and `controller`, and the controller resolves accounts by itself.',
        fix: 'Keep one. To use both ways, create two ClusterAccess constructs.',
      });
    }
    if (controller) this.checkSameTarget(controller, this._report);
    this._atSynthesis((draft) => {
      draft.checks.add(checkBindings);
      if (!identities) return;
      const accounts = normalize(this.subjects.flat().filter(isTke));
      for (const problem of identities._problems(accounts)) draft.report(this, problem);
      addNote(draft, 'tke', identities._note(accounts));
    });
  }

  /** Gives a role to people. The binding is named after both, since the role of a binding cannot change. */
  grant(name: string, props: GrantProps): void {
    const id = labelName.read(name, 'grant name', this._report) as string | undefined;
    if (id === undefined) return void readGrant('invalid', props, this._report);
    if (this.node.tryFindChild(id)) {
      return this._report({ message: `duplicate grant "${id}".`, fix: 'Merge the two, or give one another name.' });
    }
    const scope = new Construct(this, id);
    let valid = true;
    const report: Report = (problem) => {
      valid &&= problem.check !== undefined;
      reporter(scope)(problem);
    };
    const grant = readGrant(id, props, report);
    this.check(grant, report);
    this.subjects.push(grant.subjects);
    // What stands in for a wrong prop must never become access, not even in a listing.
    if (!valid) return;

    atSynthesis(scope, (draft) => addNote(draft, 'grants', this.noteOf(grant)));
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

  private noteOf({ name, role, namespaces, subjects }: Grant): GrantNote {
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
    new Manifest(scope, namespace ?? 'cluster', {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding',
      name: bindingName,
      namespace,
      body: () => ({
        // Without it, Terraform cannot remove a person who is listed before a service account.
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
    // Named after the grant alone, so that the controller swaps the old role for the new in one pass.
    const configMap = new Manifest(scope, `users${suffix}`, {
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
