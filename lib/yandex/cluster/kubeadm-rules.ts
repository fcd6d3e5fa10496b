// Additions to a node's bootstrap that would keep it from joining, or would show a secret.
import type { Problem } from '../../extend';
import { compact } from '../../values/collections';
import type { ControlPlaneKubeadmProps, KubeadmProps } from './cluster-props';
import { labelRoute } from './kubeadm';

export function kubeadmProblems(kubeadm: ControlPlaneKubeadmProps = {}, at: string): Problem[] {
  return [...flagProblems(kubeadm, at), ...fileProblems(kubeadm, at), ...textProblems(kubeadm, at)];
}

export function reservedLabel(key: string, fix: string): Problem {
  return {
    message: `the node label ${key} is reserved by Kubernetes, and a kubelet that is given it does not start.`,
    fix,
  };
}

function flagProblems(kubeadm: ControlPlaneKubeadmProps, at: string): Problem[] {
  const { 'node-labels': labels = '', 'cloud-provider': provider = 'external' } = kubeadm.kubeletArgs ?? {};
  const problems = labels
    .split(',')
    .map((label) => label.replace(/=.*/, ''))
    .filter((key) => labelRoute(key) !== 'kubelet')
    .map((key) => reservedLabel(key, 'Use a prefix of your own, or node.kubernetes.io/.'));
  if (provider !== 'external') {
    problems.push({
      message: `\`${at}.kubeletArgs\` changes cloud-provider, so Cluster API could not match nodes to machines.`,
      fix: 'Leave it out: it is always "external".',
    });
  }
  const providerId = kubeadm.kubeletArgs?.['provider-id'];
  if (providerId && !providerId.includes('{{')) {
    problems.push({
      message: `\`${at}.kubeletArgs\` gives every node one provider-id, so Cluster API could not match nodes to machines.`,
      fix: 'Leave it out: the cloud controller sets it.',
    });
  }
  for (const prop of ['kubeletArgs', 'apiServerArgs', 'controllerManagerArgs', 'schedulerArgs'] as const) {
    for (const flag of Object.keys(kubeadm[prop] ?? {}).filter((name) => /[A-Z]/.test(name))) {
      problems.push({
        message: `\`${at}.${prop}\` has ${flag}, but no flag has capitals, and an unknown flag stops the program.`,
        fix: `Write it as on a command line, such as ${flag.replace(/([a-z\d])([A-Z])/g, '$1-$2').toLowerCase()}.`,
      });
    }
  }
  return problems;
}

function fileProblems({ files = [] }: KubeadmProps, at: string): Problem[] {
  const problems: Problem[] = [];
  const paths = new Set<string>();
  for (const { path, content, fromSecret } of files) {
    if ((content === undefined) === (fromSecret === undefined)) {
      problems.push({
        message: `the file ${path} in \`${at}.files\` has ${fromSecret ? 'two sources' : 'no content'}.`,
        fix: 'Give either `content` or `fromSecret`.',
      });
    }
    if (paths.has(path)) problems.push({ message: `\`${at}.files\` has ${path} twice.`, fix: 'Remove one.' });
    paths.add(path);
  }
  return problems;
}

function textProblems({ files = [], preCommands = [], postCommands = [] }: KubeadmProps, at: string): Problem[] {
  const texts = [
    ...files.map(({ path, content = '' }) => ({ title: `the file ${path} in \`${at}.files\``, text: content })),
    { title: `\`${at}.preCommands\``, text: preCommands.join('\n') },
    { title: `\`${at}.postCommands\``, text: postCommands.join('\n') },
  ];
  return texts.flatMap(({ title, text }) => {
    const opening = brokenJinja(text);
    return compact<Problem>([
      /-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(text) && {
        check: 'literal-secret',
        message: `${title} holds a private key, which would be written to the output.`,
        fix: 'Put it in a ManagedSecret, and give a file `fromSecret`.',
      },
      opening && {
        message: `${title} has a "${opening}" that is not Jinja. cloud-init reads the bootstrap as one Jinja template, and would run none of it.`,
        fix: `To keep it as text, write {{ '${opening}' }} in its place.`,
      },
    ]);
  });
}

/** A raw block, a closed tag of each kind, or else an opening that is never closed. */
const JINJA_TAG = /\{%[-+]?\s*raw\b[^]*?\bendraw\s*[-+]?%\}|\{\{[^]*?\}\}|\{%[^]*?%\}|\{#[^]*?#\}|\{[{%#]/g;
/** As in `{{.Names}}`, `{{ $x }}` and `{{json .}}`. */
const GO_ACTION = /^\{\{-?\s*(\w+\s+)?[.$]/;

/** The opening of the first tag that Jinja is sure to refuse, such as the one in the shell's `${#list}`. */
function brokenJinja(text: string): string | undefined {
  const broken = text.match(JINJA_TAG)?.find((tag) => tag.length === 2 || GO_ACTION.test(tag));
  return broken?.slice(0, 2);
}
