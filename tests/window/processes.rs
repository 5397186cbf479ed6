//! What turns have left running, in the thread and in the ways back.
