// What every current browser has, but the libraries of TypeScript 4.8 do not know.

interface Array<T> {
    findLast(test: (item: T) => unknown): T|undefined;
    toReversed(): T[];
    toSpliced(start: number, removed: number, ...items: T[]): T[];
    with(index: number, item: T): T[];
}

interface MapConstructor {
    groupBy<K, T>(items: Iterable<T>, key: (item: T) => K): Map<K, T[]>;
}

interface ARIAMixin {
    role: string|null;
}
