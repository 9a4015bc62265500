#[derive(Clone)]
pub struct Job {
    pub name: String,
    pub tags: Vec<String>,
}

pub fn labels(job: &Job) -> (String, Vec<String>) {
    (job.name.clone(), job.tags.clone())
}

pub fn renamed(job: &Job, like: &Job) -> Job {
    let mut copy = job.clone();
    copy.name = like.name.clone();
    copy
}
