pub fn mix(pair: (u32, u32)) -> u32 {
    pair.0 ^ pair.1
}

pub fn first(pair: &(u32, u32)) -> u32 {
    pair.0
}

pub fn reset(mut pair: (u32, u32)) -> (u32, u32) {
    let left = &mut pair.0;
    *left = 0;
    pair
}

pub fn copy_left(mut pair: (u32, u32)) -> (u32, u32) {
    let left = &pair.0;
    let right = &mut pair.1;
    *right = *left;
    pair
}
