pub fn same(it: std::convert::Infallible) -> Result<u8, !> { Err(it) }
pub fn narrow() -> f32 { f32::from(1.0) }
pub fn selected() -> u8 { std::cfg_select! { windows => 1, _ => 2 } }

fn made<T: Default>() -> T { T::default() }
pub fn falls_back_to_never(flag: bool) { if flag { made() } else { return }; } //~ E0277
