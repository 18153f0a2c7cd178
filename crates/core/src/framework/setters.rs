//! Builder methods for a struct of options.

/// Each `name(argument: Type) => field: value` becomes a method that changes that field alone.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty)?) => $field:ident: $value:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self $(, $argument: $type)?) -> Self {
            Self { $field: $value, ..self }
        }
    )*};
}
pub(crate) use setters;
