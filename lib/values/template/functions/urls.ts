// Go's `net/url`, which leaves a URL as it is written. JavaScript's `URL` normalises it, and rejects relative ones.
import { percentEscape } from '../bytes';
import { fail } from '../errors';
import { spend } from '../limits';
import { Dict, func, typeOf, type Funcs } from '../model';

const PARTS = /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#([^]*))?$/i;
const HOST = /^(\[[^\]]*\]|(?!\[)[\w.~!$&'()*+,;=:<>"%\x80-\xff-]*?)(?::\d*)?$/;

function invalid(): never {
  fail('unable to parse the URL');
}

function unescape(text: string): string {
  return text.replace(/%([\da-f]{2})?/gi, (_, code?: string) => String.fromCharCode(parseInt(code ?? invalid(), 16)));
}

function escape(text: string, unsafe: RegExp): string {
  spend(text.length);
  return text.replace(unsafe, percentEscape);
}

function normalizeUser(userinfo: string): string {
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(userinfo)) invalid();
  const colon = userinfo.indexOf(':');
  const parts = colon < 0 ? [userinfo] : [userinfo.slice(0, colon), userinfo.slice(colon + 1)];
  return parts.map((part) => escape(unescape(part), /[^\w.~$&+,;=-]/g)).join(':');
}

function parseUrl(text: string): Dict {
  spend(text.length);
  const [, scheme = '', rest = '', query = '', fragment = ''] = PARTS.exec(text) ?? invalid();
  if (/[^ -~\x80-\xff]/.test(rest + query) || (!scheme && /^[^/:]*:/.test(rest))) invalid();
  const opaque = scheme && !rest.startsWith('/') ? rest : '';
  const authority = scheme || !rest.startsWith('///') ? /^\/\/([^/]*)/.exec(rest)?.[1] : undefined;
  const at = authority?.lastIndexOf('@') ?? -1;
  const host = authority?.slice(at + 1) ?? '';
  const [, hostname = ''] = HOST.exec(host) ?? invalid();
  if (hostname === host && host.includes(':') && !host.startsWith('[')) invalid();
  const parts = {
    scheme: scheme.toLowerCase(),
    host: unescape(host),
    hostname: unescape(hostname.replace(/^\[|\]$/g, '')),
    path: opaque ? '' : unescape(authority === undefined ? rest : rest.slice(authority.length + 2)),
    query,
    opaque,
    fragment: unescape(fragment),
    userinfo: normalizeUser(authority?.slice(0, Math.max(at, 0)) ?? ''),
  };
  return new Dict(new Map(Object.entries(parts)));
}

function joinUrl({ entries }: Dict): string {
  const part = (key: string): string => {
    const value = entries.has(key) ? (entries.get(key) ?? null) : '';
    return typeof value === 'string' ? value : fail(`${key} must be a string; got ${typeOf(value)}`);
  };
  const [scheme, host, path, query] = [part('scheme'), part('host'), part('path'), part('query')];
  const [opaque, fragment, userinfo] = [part('opaque'), part('fragment'), part('userinfo')];
  let url = scheme ? `${scheme}:` : '';
  if (opaque) url += opaque;
  else {
    if (host || userinfo || (scheme && path)) url += '//';
    if (userinfo) url += `${normalizeUser(userinfo)}@`;
    if (host) url += escape(host, /[^\w.~!$&'()*+,;=:[\]<>"-]/g);
    if (host && path && !path.startsWith('/')) url += '/';
    if (path) url += (!url && /^[^/:]*:/.test(path) ? './' : '') + escape(path, /[^\w.~$&+,/:;=@-]/g);
  }
  return url + (query ? `?${query}` : '') + (fragment ? `#${escape(fragment, /[^\w.~$&+,/:;=?@!()*-]/g)}` : '');
}

export const URLS: Funcs = { urlParse: func('s', parseUrl), urlJoin: func('d', joinUrl) };
