// The parts of well-known packages that hand a repository's own values back to it. Edges found through them are
// `inferred`, since the installed version is not read.

declare module "react" {
  interface Context<T> { (props: { value: T }): any; Provider: (props: { value: T }) => any }
  function createContext<T>(value?: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function use<T>(source: Context<T> | PromiseLike<T>): T;

  interface RefObject<T> { current: T }
  type MutableRefObject<T> = RefObject<T>;
  function createRef<T>(): RefObject<T>;
  function useRef<T>(value?: T): RefObject<T>;

  function useState<S>(first?: S | (() => S)): [S, (next: S | ((previous: S) => S)) => void];
  function useMemo<T>(make: () => T, dependencies?: any): T;
  function useCallback<T>(callback: T, dependencies?: any): T;

  type FC<P = {}> = (props: P) => any;
  type FunctionComponent<P = {}> = FC<P>;
  type PropsWithChildren<P = {}> = P;
  function memo<T>(component: T, compare?: any): T;
  function forwardRef<T, P = any>(render: (props: P, ref: RefObject<T>) => any): (props: P) => any;
  class Component<P = any, S = any> {
    props: P;
    state: S;
    setState(next: S | ((previous: S, props: P) => S), done?: any): void;
  }
  class PureComponent<P = any, S = any> extends Component<P, S> {}
}

declare module "@angular/core" {
  class InjectionToken<T> {}
  type ProviderToken<T> = InjectionToken<T> | (new (...args: any) => T);
  function inject<T>(token: ProviderToken<T>, options?: any): T;
  class Injector { get<T>(token: ProviderToken<T>, fallback?: any, options?: any): T }

  interface Signal<T> { (): T }
  interface WritableSignal<T> extends Signal<T> {
    update(change: (value: T) => T): void;
    asReadonly(): Signal<T>;
  }
  type InputSignal<T> = Signal<T>;
  function signal<T>(value: T, options?: any): WritableSignal<T>;
  function computed<T>(compute: () => T, options?: any): Signal<T>;
  const input: { <T>(value?: T, options?: any): Signal<T>; required<T>(options?: any): Signal<T> };
  const model: { <T>(value?: T, options?: any): WritableSignal<T>; required<T>(options?: any): WritableSignal<T> };
  const viewChild: { <T>(token: ProviderToken<T>): Signal<T>; required<T>(token: ProviderToken<T>): Signal<T> };
}

declare module "@angular/core/testing" {
  import { ProviderToken } from "@angular/core";
  interface ComponentFixture<T> { componentInstance: T }
  const TestBed: {
    inject<T>(token: ProviderToken<T>, fallback?: any, options?: any): T;
    createComponent<T>(component: new (...args: any) => T): ComponentFixture<T>;
  };
}

declare module "@nestjs/common" {
  interface INestApplicationContext {
    get<T>(token: new (...args: any) => T, options?: any): T;
    resolve<T>(token: new (...args: any) => T, context?: any, options?: any): Promise<T>;
  }
  type INestApplication = INestApplicationContext;
}

declare module "@nestjs/core" {
  import { INestApplicationContext } from "@nestjs/common";
  type ModuleRef = INestApplicationContext;
  const NestFactory: {
    create(...args: any): Promise<INestApplicationContext>;
    createApplicationContext(...args: any): Promise<INestApplicationContext>;
  };
}

declare module "@nestjs/testing" {
  import { INestApplicationContext } from "@nestjs/common";
  type TestingModule = INestApplicationContext;
  const Test: { createTestingModule(module: any): { compile(): Promise<TestingModule> } };
}

declare module "vue" {
  interface Ref<T> { value: T }
  type ShallowRef<T> = Ref<T>;
  type ComputedRef<T> = Ref<T>;
  function ref<T>(value?: T): Ref<T>;
  function shallowRef<T>(value?: T): Ref<T>;
  function computed<T>(compute: () => T): Ref<T>;
  function useTemplateRef<T>(key: string): Ref<T>;
  function reactive<T>(value: T): T;
  function markRaw<T>(value: T): T;
}

declare module "zustand" {
  type SetState<T> = (next: T | ((state: T) => T), replace?: any, action?: any) => void;
  interface StoreApi<T> {
    getState(): T;
    getInitialState(): T;
    setState: SetState<T>;
    subscribe(listener: (state: T, previous: T) => void): any;
  }
  interface BoundStore<T> extends StoreApi<T> { (): T; <U>(selector: (state: T) => U, equals?: any): U }
  type StateCreator<T, In = any, Out = any, Slice = T> = (set: SetState<T>, get: () => T, store: StoreApi<T>) => Slice;
  function create<T>(): (initializer: StateCreator<T>) => BoundStore<T>;
  function create<T>(initializer: StateCreator<T>): BoundStore<T>;
  function useStore<T>(store: StoreApi<T>): T;
  function useStore<T, U>(store: StoreApi<T>, selector: (state: T) => U): U;
  export { create as createStore, create as default };
}

declare module "zustand/vanilla" { export { createStore, StateCreator, StoreApi } from "zustand"; }
declare module "zustand/traditional" { export { create as createWithEqualityFn } from "zustand"; }
declare module "zustand/middleware/immer" { export { persist as immer } from "zustand/middleware"; }

declare module "zustand/middleware" {
  import { StateCreator } from "zustand";
  function persist<T>(initializer: StateCreator<T>, options?: any): StateCreator<T>;
  export { persist as devtools, persist as subscribeWithSelector };
}

declare module "@tanstack/react-query" {
  interface QueryOptions<T, D> { queryFn?: (context: any) => T | Promise<T>; select?: (data: T) => D }
  interface UseQueryResult<D = any> { data: D; refetch(options?: any): Promise<UseQueryResult<D>> }
  function queryOptions<T, E = any, D = T>(options: QueryOptions<T, D>): QueryOptions<T, D>;
  function useQuery<T, E = any, D = T>(options: QueryOptions<T, D>, client?: any): UseQueryResult<D>;
  function useMutation<D, E = any, V = any>(
    options: { mutationFn?: (variables: V) => D | Promise<D> },
    client?: any,
  ): { data: D; variables: V; mutateAsync(variables?: V, options?: any): Promise<D> };
  export { useQuery as useSuspenseQuery };
}

declare module "@tanstack/vue-query" {
  import { Ref } from "vue";
  import { QueryOptions } from "@tanstack/react-query";
  function useQuery<T, E = any, D = T>(options: QueryOptions<T, D>, client?: any): { data: Ref<D> };
  export { queryOptions } from "@tanstack/react-query";
}

declare module "pinia" {
  function defineStore<T>(id: string, setup: () => T, options?: any): () => T;
  function defineStore<A>(id: string, options: { actions?: A }): () => A;
}
