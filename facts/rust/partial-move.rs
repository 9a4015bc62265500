pub struct User {
    name: String,
    age: u8,
}

pub fn age(user: User) -> u8 {
    drop(user.name);
    user.age
}

pub fn whole(user: User) -> User {
    drop(user.name);
    user
}
