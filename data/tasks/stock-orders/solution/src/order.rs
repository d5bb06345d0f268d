#[derive(Debug, PartialEq)]
pub enum OrderError {
    UnknownItem(String),
    OutOfStock { item: String, missing: u32 },
}

pub struct Order {
    pub lines: Vec<(String, u32)>,
}

impl Order {
    pub fn new(lines: &[(&str, u32)]) -> Self {
        let lines = lines.iter().map(|&(item, count)| (item.to_string(), count));
        Order { lines: lines.collect() }
    }
}
