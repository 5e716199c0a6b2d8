/** Version 5 of codegen's operations plugin uses this type, which version 6 of its base plugin no longer writes. */
type Exact<T> = { [Key in keyof T]: T[Key] };
