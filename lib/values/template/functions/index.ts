import { didYouMean } from '../../suggest';
import { fail } from '../errors';
import { func, type Func } from '../model';
import { BUILTINS, LOGIC } from './builtins';
import { DICTS } from './dicts';
import { ENCODINGS } from './encodings';
import { JSON_FUNCTIONS } from './json';
import { LISTS } from './lists';
import { NUMBERS } from './numbers';
import { PATHS } from './paths';
import { REGEXES } from './regexes';
import { SEMVER } from './semver';
import { STRINGS } from './strings';
import { URLS } from './urls';
import { WORDS } from './words';

/** The sprig functions that are not implemented, by reason. They parse, as in Go, and fail only when called. */
const LEFT_OUT = {
  'its result is random': 'randAlphaNum randAlpha randAscii randNumeric randInt randBytes shuffle uuidv4',
  'it works with dates and clocks': `ago date date_in_zone date_modify dateInZone dateModify durationRound htmlDate
    htmlDateInZone must_date_modify mustDateModify mustToDate now toDate unixEpoch`,
  "it reads the operator's environment": 'env expandenv',
  'it uses the network': 'getHostByName',
  'it works with keys and passwords': `bcrypt htpasswd genPrivateKey derivePassword buildCustomCert genCA genCAWithKey
    genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey encryptAES decryptAES`,
};

/** These equal their `must` forms, because both stop the template on a failure, by a panic or by an error. */
const SAME_AS_MUST = `append push prepend first rest last initial reverse uniq without has slice chunk compact deepCopy
  merge mergeOverwrite toRawJson regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit`;

/** Other names for the same functions. The operator runs on Linux, where `osBase` is the same as `base`, and so on. */
const ALIASES = `tuple=list push=append biggest=max trimall=trimAll
  osBase=base osDir=dir osClean=clean osExt=ext osIsAbs=isAbs`;

const HELM_ONLY = ['toYaml', 'fromYaml', 'toToml', 'include', 'required', 'tpl', 'lookup'];

const SPRIG = [DICTS, ENCODINGS, JSON_FUNCTIONS, LISTS, LOGIC, NUMBERS, PATHS, REGEXES, SEMVER, STRINGS, URLS, WORDS];
const FUNCTIONS = new Map([BUILTINS, ...SPRIG].flatMap((group) => Object.entries(group)));

for (const [, alias = '', name = ''] of ALIASES.matchAll(/(\w+)=(\w+)/g)) FUNCTIONS.set(alias, findFunction(name));
for (const name of SAME_AS_MUST.split(/\s+/)) {
  FUNCTIONS.set(`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, findFunction(name));
}
for (const [reason, names] of Object.entries(LEFT_OUT)) {
  for (const name of names.split(/\s+/)) {
    const refusal = func('a*', () => fail(`the sprig function "${name}" is not implemented, because ${reason}`));
    FUNCTIONS.set(name, refusal);
  }
}

export function findFunction(name: string): Func {
  const found = FUNCTIONS.get(name);
  if (found) return found;
  const message = `function "${name}" not defined`;
  if (HELM_ONLY.includes(name)) {
    fail(`${message}: it belongs to Helm, not to sprig${name === 'toYaml' ? '. Use toJson, since JSON is YAML' : ''}`);
  }
  const hint = didYouMean(name, FUNCTIONS.keys());
  return fail(hint ? `${message}. ${hint}` : message);
}
