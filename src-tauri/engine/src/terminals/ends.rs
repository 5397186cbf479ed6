//! The two ends of a pseudo-terminal's master side, which give up once the terminal is dropped.

use std::io::{self, Read, Write};

use portable_pty::MasterPty;

pub struct Ends {
    pub reader: Box<dyn Read + Send>,
    pub writer: Box<dyn Write + Send>,
    /// Dropping it makes both fail.
    pub hold: Box<dyn Send>,
}

/// The library's own block for good: its reader while a detached job lives, and its writer on input that nobody reads.
/// Its writer also types a line's end as it is dropped.
#[cfg(unix)]
pub fn of(master: &dyn MasterPty) -> io::Result<Ends> {
    use std::fs::File;
    use std::sync::Arc;

    use rustix::event::{PollFd, PollFlags, poll};

    #[derive(Clone)]
    struct End(Arc<(File, io::PipeReader)>);

    impl End {
        fn when<T>(&self, ready: PollFlags, mut work: impl FnMut(&File) -> io::Result<T>) -> io::Result<T> {
            let (file, dropped) = &*self.0;
            loop {
                let mut both = [PollFd::new(file, ready), PollFd::new(dropped, PollFlags::IN)];
                rustix::io::retry_on_intr(|| poll(&mut both, None))?;
                if !both[1].revents().is_empty() {
                    return Err(io::ErrorKind::BrokenPipe.into());
                }
                match work(file) {
                    Err(error)
                        if error.kind() == io::ErrorKind::WouldBlock && !both[0].revents().contains(PollFlags::HUP) => {
                    }
                    done => return done,
                }
            }
        }
    }

    impl Read for End {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.when(PollFlags::IN, |mut file| file.read(buffer))
        }
    }

    impl Write for End {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.when(PollFlags::OUT, |mut file| file.write(bytes))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let descriptor = master.as_raw_fd().ok_or(io::ErrorKind::Unsupported)?;
    let file =
        filedescriptor::FileDescriptor::dup(&descriptor).and_then(|copy| copy.as_file()).map_err(io::Error::other)?;
    rustix::io::ioctl_fionbio(&file, true)?;
    let (dropped, hold) = io::pipe()?;
    let end = End(Arc::new((file, dropped)));
    Ok(Ends { reader: Box::new(end.clone()), writer: Box::new(end), hold: Box::new(hold) })
}

/// There, closing the console ends both.
#[cfg(windows)]
pub fn of(master: &dyn MasterPty) -> io::Result<Ends> {
    let (reader, writer) =
        (master.try_clone_reader().map_err(io::Error::other)?, master.take_writer().map_err(io::Error::other)?);
    Ok(Ends { reader, writer, hold: Box::new(()) })
}
