use crate::order::{Order, OrderError};
use std::collections::HashMap;

struct Shelf {
    count: u32,
    price: u64,
}

#[derive(Default)]
pub struct Warehouse {
    shelves: HashMap<String, Shelf>,
}

impl Warehouse {
    pub fn stock(&mut self, item: &str, count: u32, price: u64) {
        self.shelves.insert(item.to_string(), Shelf { count, price });
    }

    pub fn count(&self, item: &str) -> u32 {
        self.shelves.get(item).map_or(0, |shelf| shelf.count)
    }

    pub fn fulfil(&mut self, order: &Order) -> Result<u64, OrderError> {
        for (item, _) in &order.lines {
            let shelf = self.shelves.get(item).ok_or_else(|| OrderError::UnknownItem(item.clone()))?;
            let wanted: u32 = order.lines.iter().filter(|line| line.0 == *item).map(|line| line.1).sum();
            if wanted > shelf.count {
                return Err(OrderError::OutOfStock { item: item.clone(), missing: wanted - shelf.count });
            }
        }
        let mut total = 0;
        for (item, count) in &order.lines {
            let shelf = self.shelves.get_mut(item).unwrap();
            shelf.count -= count;
            total += shelf.price * u64::from(*count);
        }
        Ok(total)
    }
}
