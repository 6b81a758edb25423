// The built-in types through which a repository's own values travel. Members that give back none are left out.
// A value may always be missing, and nothing is read-only, since neither changes what a name binds to.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Record<K, V> = { [P in K]: V };
type Pick<T, K extends keyof T> = { [P in K]: T[P] };
type Omit<T, K> = { [P in keyof T as P extends K ? never : P]: T[P] };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type Awaited<T> = T extends PromiseLike<infer U> ? Awaited<U> : T;
type Parameters<T> = T extends (...args: infer P) => any ? P : never;
type ReturnType<T> = T extends (...args: any) => infer R ? R : any;
type InstanceType<T> = T extends new (...args: any) => infer R ? R : any;
type PropertyKey = string | number | symbol;

interface Function {}
interface Window {}
interface ThisType<T> {}

interface Iterable<T> {}
interface IterableIterator<T> extends Iterable<T> {
  next(): IteratorResult<T>;
  map<U>(f: (value: T) => U): IterableIterator<U>;
  filter(f: (value: T) => any): IterableIterator<T>;
  find(f: (value: T) => any): T;
  forEach(f: (value: T) => any): void;
  toArray(): T[];
}
interface Generator<T> extends IterableIterator<T> {}
interface AsyncGenerator<T> extends Iterable<T> {
  next(): Promise<IteratorResult<T>>;
}
type IteratorResult<T> = { value: T };
type Iterator<T> = IterableIterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = AsyncGenerator<T>;
type AsyncIterableIterator<T> = AsyncGenerator<T>;

type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];
interface Array<T> extends Iterable<T> {
  [index: number]: T;
  length: number;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  includes(item: T): boolean;
  indexOf(item: T): number;
  lastIndexOf(item: T): number;
  join(separator?: string): string;
  concat(...items: (T | T[])[]): T[];
  fill(item: T): T[];
  with(index: number, item: T): T[];
  slice(): T[];
  splice(): T[];
  toSpliced(): T[];
  reverse(): T[];
  toReversed(): T[];
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  flat(): (T extends (infer U)[] ? U : T)[];
  forEach(f: (item: T, index: number, all: T[]) => any): void;
  some(f: (item: T, index: number, all: T[]) => any): boolean;
  every(f: (item: T, index: number, all: T[]) => any): boolean;
  findIndex(f: (item: T, index: number, all: T[]) => any): number;
  findLastIndex(f: (item: T, index: number, all: T[]) => any): number;
  map<U>(f: (item: T, index: number, all: T[]) => U): U[];
  flatMap<U>(f: (item: T, index: number, all: T[]) => U | U[]): U[];
  filter<S>(f: (item: T, index: number, all: T[]) => item is S): S[];
  filter(f: (item: T, index: number, all: T[]) => any): T[];
  find<S>(f: (item: T, index: number, all: T[]) => item is S): S;
  find(f: (item: T, index: number, all: T[]) => any): T;
  findLast<S>(f: (item: T, index: number, all: T[]) => item is S): S;
  findLast(f: (item: T, index: number, all: T[]) => any): T;
  reduce(f: (sum: T, item: T, index: number, all: T[]) => any): T;
  reduce<U>(f: (sum: U, item: T, index: number, all: T[]) => U, first: U): U;
  reduceRight(f: (sum: T, item: T, index: number, all: T[]) => any): T;
  reduceRight<U>(f: (sum: U, item: T, index: number, all: T[]) => U, first: U): U;
  keys(): IterableIterator<number>;
  values(): IterableIterator<T>;
  entries(): IterableIterator<[number, T]>;
}
declare var Array: {
  new <T>(length?: number): T[];
  isArray(value: any): value is any[];
  of<T>(...items: T[]): T[];
  from<T>(items: Iterable<T>): T[];
  from<T, U>(items: Iterable<T>, f: (item: T, index: number) => U): U[];
};

type ReadonlyMap<K, V> = Map<K, V>;
type WeakMap<K, V> = Map<K, V>;
interface Map<K, V> extends Iterable<[K, V]> {
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(f: (value: V, key: K) => any): void;
  keys(): IterableIterator<K>;
  values(): IterableIterator<V>;
  entries(): IterableIterator<[K, V]>;
}
declare var Map: { new <K, V>(entries?: Iterable<[K, V]>): Map<K, V> };
declare var WeakMap: typeof Map;

type ReadonlySet<T> = Set<T>;
type WeakSet<T> = Set<T>;
interface Set<T> extends Iterable<T> {
  add(value: T): this;
  forEach(f: (value: T) => any): void;
  keys(): IterableIterator<T>;
  values(): IterableIterator<T>;
  entries(): IterableIterator<[T, T]>;
}
declare var Set: { new <T>(values?: Iterable<T>): Set<T> };
declare var WeakSet: typeof Set;

interface WeakRef<T> {
  deref(): T;
}
declare var WeakRef: { new <T>(target: T): WeakRef<T> };
declare var Proxy: { new <T>(target: T, handler: any): T };

interface PromiseLike<T> {
  then<U = T>(fulfilled?: (value: T) => U | PromiseLike<U>, rejected?: any): Promise<U>;
}
interface Promise<T> extends PromiseLike<T> {
  catch(rejected?: (reason: any) => any): Promise<T>;
  finally(settled?: () => any): Promise<T>;
}
declare var Promise: {
  new <T>(start: (resolve: (value: T) => void, reject: (reason: any) => void) => void): Promise<T>;
  resolve<T>(value?: T): Promise<Awaited<T>>;
  reject(reason?: any): Promise<never>;
  all<T>(values: T): Promise<{ [P in keyof T]: Awaited<T[P]> }>;
  allSettled<T>(values: T): Promise<{ [P in keyof T]: { value: Awaited<T[P]> } }>;
  race<T>(values: Iterable<T>): Promise<Awaited<T>>;
  any<T>(values: Iterable<T>): Promise<Awaited<T>>;
};

declare var Object: {
  assign<T, U = {}, V = {}, W = {}>(target: T, a?: U, b?: V, c?: W): T & U & V & W;
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  create(prototype: any): any;
  keys(value: any): string[];
  values<T>(value: { [key: string]: T } | T[]): T[];
  entries<T>(value: { [key: string]: T } | T[]): [string, T][];
  fromEntries<T>(entries: Iterable<[any, T]>): { [key: string]: T };
};
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T, defaults: any): T;
declare function structuredClone<T>(value: T): T;

interface String {
  length: number;
  split(separator: any): string[];
  slice(): string;
  substring(): string;
  trim(): string;
  replace(pattern: any, replacement: any): string;
  replaceAll(pattern: any, replacement: any): string;
  toLowerCase(): string;
  toUpperCase(): string;
}
interface RegExp {}
interface Date {}
interface Error {}
declare var Date: { new (): Date };
declare var Error: { new (): Error };

// A script that replaces one of these does not become what every other script means by it.
declare var console: {}, document: {}, navigator: {}, location: {}, history: {}, localStorage: {}, process: {};
declare var Math: {}, JSON: {}, String: {}, Number: {}, Symbol: {}, Function: {}, RegExp: {}, Element: {};
declare var fetch: {}, alert: {}, open: {}, setTimeout: {}, clearTimeout: {}, setInterval: {}, clearInterval: {};
declare var requestAnimationFrame: {}, cancelAnimationFrame: {}, addEventListener: {}, getComputedStyle: {};
declare var atob: {}, btoa: {}, confirm: {}, prompt: {}, matchMedia: {}, scrollTo: {}, crypto: {};
declare var sessionStorage: {}, performance: {}, queueMicrotask: {}, removeEventListener: {}, postMessage: {}, URL: {};
declare var ResizeObserver: {}, IntersectionObserver: {}, MutationObserver: {}, XMLHttpRequest: {}, WebSocket: {};
declare var TextEncoder: {}, TextDecoder: {}, Request: {}, Response: {}, Headers: {}, Blob: {}, Image: {}, Worker: {};
