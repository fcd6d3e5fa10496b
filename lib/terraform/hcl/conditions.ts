import type { Constraint } from '../../core/tokens/constraints';
import { splitTokens } from '../../core/tokens/deferred';
import { splitSecretRefs } from '../../core/tokens/secret-ref';
import type { Requirement } from '../../core/validation/findings';
import { parseRange, toCidrs } from '../../kubernetes/ip-addresses';
import { unlessUnset, type Check } from './checks';
import type { Expressions } from './expressions';
import { quote } from './syntax';

const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])';
const IPV4 = quote(`^(${OCTET}\\.){3}${OCTET}$`);

/** Converts a requirement to a check. In the messages, each token is shown as its Terraform expression. */
export function checkOf(requirement: Requirement, expressions: Expressions): Check {
  const code = (text: string): string => expressions.text(text);
  const messageText = (text: string): string =>
    splitSecretRefs(text)
      .flatMap((piece) => {
        if (typeof piece !== 'string') return `var.${piece.name}`;
        return splitTokens(piece).map((part, index) => (index % 2 === 1 ? code(part) : part));
      })
      .join('');
  const value = code(requirement.value);
  return {
    condition: unlessUnset(value, test(requirement, value, code)),
    message: messageText(requirement.message),
    fix: messageText(requirement.fix),
  };
}

function test(constraint: Constraint, value: string, code: (text: string) => string): string {
  // Terraform has no 128-bit arithmetic, so a known range is compared as the CIDRs that make it up.
  const ranges = (texts: readonly string[]): string[] =>
    texts.flatMap((text) => {
      const known = parseRange(text);
      return known ? toCidrs(known).map(quote) : [code(text)];
    });
  switch (constraint.is) {
    case 'formatted': {
      const { pattern, maxLength } = constraint.format;
      const matches = `can(regex(${quote(pattern.source)}, ${value}))`;
      return maxLength === undefined ? matches : `try(${matches} && length(${value}) <= ${maxLength}, false)`;
    }
    case 'an address':
      return isAddress(value);
    case 'a range': {
      const [first, last] = [end(value, 0), end(value, 1)];
      const cidr = `can(cidrhost(${value}, 0)) && ${isAddress(`split("/", ${value})[0]`)}`;
      const ordered = `try(${toNumber(first)} <= ${toNumber(last)}, true)`;
      const pair = `length(split("-", ${value})) == 2 && ${isAddress(first)} && ${isAddress(last)} && ${ordered}`;
      return `try(${cidr}, false) || try(${pair}, false)`;
    }
    case 'an address within': {
      const inside = ranges(constraint.others).map((range) => within(value, range));
      return `!${isAddress(value)} || anytrue([${inside.join(', ')}])`;
    }
    case 'an address other than': {
      const differs = constraint.others.map((other) => `try(${canonical(value)} != ${canonical(code(other))}, true)`);
      return `alltrue([${differs.join(', ')}])`;
    }
    case 'a range apart from': {
      const start = (range: string): string => `try(cidrhost(${range}, 0), ${end(range, 0)})`;
      const touches = ranges([constraint.value]).flatMap((a) =>
        ranges(constraint.others).flatMap((b) => [within(start(a), b), within(start(b), a)]),
      );
      return `!anytrue([${touches.join(', ')}])`;
    }
  }
}

function isAddress(value: string): string {
  return `(can(regex(${IPV4}, ${value})) || (can(regex(":", ${value})) && can(cidrhost("\${${value}}/128", 0))))`;
}

function canonical(address: string): string {
  return `try(cidrhost("\${${address}}/128", 0), ${address})`;
}

function end(range: string, index: 0 | 1): string {
  return `trimspace(split("-", ${range})[${index}])`;
}

function toNumber(ipv4: string): string {
  return `sum([for i, octet in split(".", ${ipv4}) : tonumber(octet) * pow(256, 3 - i)])`;
}

function within(address: string, range: string): string {
  const inCidr = `cidrhost("\${${address}}/\${split("/", ${range})[1]}", 0) == cidrhost(${range}, 0)`;
  const between = `${toNumber(end(range, 0))} <= ${toNumber(address)} && ${toNumber(address)} <= ${toNumber(end(range, 1))}`;
  return `try(${inCidr}, ${between}, false)`;
}
