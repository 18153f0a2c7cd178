pub(crate) struct Book;
impl Book {
    pub fn reaches(&self, _: i32) -> bool {
        false
    }
    pub fn score(&self, _: u128) -> Option<i32> {
        None
    }
}
