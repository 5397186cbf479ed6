use std::any::Any;
use std::io;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use process_wrap::tokio::{CommandWrap, CreationFlags, JobObject};
use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};
use winsafe::co;

static GROUPS: Mutex<Vec<Weak<Group>>> = Mutex::new(Vec::new());
/// Negative, so that none is a process's.
static NEXT_ID: AtomicI32 = AtomicI32::new(-1);

/// A job whose processes cannot outlive this value or Respool: Windows ends them when its handle closes.
pub struct Group {
    pub(in crate::process) marker: String,
    id: i32,
    job: Job,
}

impl Group {
    /// There is no head start, since nothing is left to wait it out.
    pub(in crate::process) fn spawn(
        command: Command,
        marker: String,
        _head_start: Duration,
    ) -> io::Result<(Child, Arc<Self>)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let join = |command: &mut Command| {
            let mut child = command.spawn()?;
            let joined = job.assign_process(child.raw_handle().unwrap_or_default() as isize);
            joined.inspect_err(|_| drop(child.start_kill()))?;
            Ok(child)
        };
        // The wrapper keeps the program suspended until it has joined, so that no child of it is born outside. Its
        // own job, which cannot be listed, stays behind empty.
        let mut command = CommandWrap::from(command);
        let wrapped = command.wrap(CreationFlags(co::CREATE::NO_WINDOW.raw())).wrap(JobObject).spawn_with(join)?;
        let child: Box<dyn Any> = wrapped.into_inner();
        let child = child.downcast().map_err(|_| io::ErrorKind::Unsupported)?;

        let group = Arc::new(Self { marker, id: NEXT_ID.fetch_sub(1, Ordering::Relaxed), job });
        let mut groups = GROUPS.lock();
        groups.retain(|group| group.strong_count() > 0);
        groups.push(Arc::downgrade(&group));
        Ok((*child, group))
    }

    pub(super) fn all() -> Vec<Arc<Self>> {
        GROUPS.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// Attached or not.
    pub(super) fn members(&self) -> io::Result<Vec<u32>> {
        Ok(self.job.query_process_id_list()?.into_iter().map(|id| id as u32).collect())
    }

    pub(in crate::process) fn id(&self) -> i32 {
        self.id
    }

    /// One by one, since ending the job would take its detached processes too.
    pub(in crate::process) fn kill(&self) {
        super::list().iter().flatten().filter(|process| process.group == self.id).for_each(|process| process.kill());
    }

    /// A job needs no keeper.
    pub(in crate::process) fn dismiss_keeper(&self) {}
}
