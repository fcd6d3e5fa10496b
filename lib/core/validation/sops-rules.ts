// Finds what would keep an object that SOPS has encrypted from being decrypted after a target has written it.
import { SYNC_WAVE } from '../../kubernetes/kinds';
import { isCiphertext, isEncrypted, staysEncrypted } from '../../kubernetes/sops';
import { unlessThrows } from '../../values/catch-error';
import { getPath, type TreeMap } from '../../values/json';
import type { Problem } from './findings';

const IDENTITY = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];
const ADDED_KEYS = ['metadata', 'annotations', SYNC_WAVE];
const ENCRYPT_AGAIN = 'Encrypt it again, with `encrypted_regex: ^(data|stringData)$` and `mac_only_encrypted: true`.';

interface Installer {
  /** Whether the output is files of manifests, which a plugin of the installer can decrypt. */
  readonly writesManifests: boolean;
  readonly decryptsSops?: boolean;
}

export function sopsProblem(object: TreeMap, { writesManifests, decryptsSops }: Installer): Problem | undefined {
  if (!isEncrypted(object)) return undefined;
  if (IDENTITY.some((path) => isCiphertext(getPath(object, ...path))))
    return { message: 'SOPS has encrypted its kind or its name, which keelson has to read.', fix: ENCRYPT_AGAIN };
  if (staysEncrypted(object)) return undefined;
  if (!writesManifests) {
    return {
      message: 'SOPS has encrypted it, and this target decrypts nothing, so the cluster would get the ciphertext.',
      fix: 'Use a ManagedSecret with a SecretRef for each key, or move the object to a GitOps target.',
    };
  }
  const setting = (name: string): unknown => getPath(object, 'sops', name);
  const problem = (message: string): Problem => ({ check: 'sops', message, fix: ENCRYPT_AGAIN });
  if (setting('encrypted_comment_regex') || setting('unencrypted_comment_regex'))
    return problem('SOPS needs its comments to tell which values are encrypted, and the output has no comments.');
  if (decryptsSops) return undefined;
  if (matchesAddedKey(setting('encrypted_regex')) === true || matchesAddedKey(setting('unencrypted_regex')) === false)
    return problem('SOPS would take the annotations that keelson adds for encrypted values, and fail to decrypt it.');
  if (setting('mac') === undefined || setting('mac_only_encrypted') === true) return undefined;
  return {
    check: 'sops',
    severity: 'warning',
    message: "SOPS's MAC covers its plain values too, and keelson adds annotations, so the MAC will not match.",
    fix: 'Encrypt it again with `mac_only_encrypted: true`, or decrypt it with `--ignore-mac`.',
  };
}

/** Returns `undefined` if there is no pattern, or if it has syntax that only Go knows. */
function matchesAddedKey(pattern: unknown): boolean | undefined {
  if (typeof pattern !== 'string' || pattern === '') return undefined;
  return unlessThrows(() => ADDED_KEYS.some((key) => new RegExp(pattern).test(key)));
}
