// What Yandex Cloud offers. These tables change over time, so each check built on them can be switched off.

/** The shapes that a platform offers at one core fraction. */
export interface Offer {
  readonly cores: readonly number[];
  readonly gibPerCore: readonly number[];
}

export interface Platform {
  readonly byFraction: Readonly<Record<number, Offer>>;
  readonly maxGib?: number;
  readonly notIn?: readonly string[];
}

function steps(from: number, to: number, step: number): number[] {
  return Array.from({ length: (to - from) / step + 1 }, (_, index) => from + index * step);
}

function shared(gibPerCore: readonly number[] = steps(0.5, 4, 0.5)): Offer {
  return { cores: [2, 4], gibPerCore };
}

function dedicated(maxCores: number, maxGibPerCore: number): Offer {
  return { cores: [...steps(2, 16, 2), ...steps(20, maxCores, 4)], gibPerCore: steps(1, maxGibPerCore, 1) };
}

export const PLATFORMS: ReadonlyMap<string, Platform> = new Map<string, Platform>([
  ['standard-v3', { byFraction: { 20: shared(), 50: shared(), 100: dedicated(96, 16) }, maxGib: 640 }],
  [
    'standard-v2',
    { byFraction: { 5: shared([0.25, 0.5, 1, 1.5, 2]), 20: shared(), 50: shared(), 100: dedicated(80, 16) } },
  ],
  [
    'standard-v1',
    {
      byFraction: { 5: shared(steps(0.5, 2, 0.5)), 20: shared(), 100: dedicated(32, 8) },
      notIn: ['ru-central1-d', 'ru-central1-e'],
    },
  ],
  ['highfreq-v3', { byFraction: { 100: dedicated(56, 16) }, maxGib: 448, notIn: ['ru-central1-e'] }],
]);

export const ZONES: readonly string[] = ['ru-central1-a', 'ru-central1-b', 'ru-central1-d', 'ru-central1-e'];
export const RETIRED_ZONES: readonly string[] = ['ru-central1-c'];

/** Each disk type, and the GiB that its size must be a multiple of, if any. */
export const DISK_STEPS: ReadonlyMap<string, number | undefined> = new Map([
  ['network-ssd', undefined],
  ['network-hdd', undefined],
  ['network-ssd-nonreplicated', 93],
  ['network-ssd-io-m3', 93],
]);
