//! Messages with open files attached, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags};
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::GOODBYE;

const HANDLE_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

/// Each message is its length in four bytes, then its body.
pub(super) struct Channel {
    socket: UnixStream,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket }
    }

    pub fn send(&mut self, message: &impl Serialize, handles: &[BorrowedFd]) -> io::Result<()> {
        let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        let mut space = [MaybeUninit::uninit(); HANDLE_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !handles.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(handles));
        }
        let mut rest = frame.as_slice();
        while !rest.is_empty() {
            let parts = [IoSlice::new(rest)];
            let send =
                || rustix::net::sendmsg(&self.socket, &parts, &mut control, SendFlags::NOSIGNAL);
            rest = &rest[retry_on_intr(send)?..];
            control.clear();
        }
        Ok(())
    }

    /// `None` once the other side has closed or died.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); HANDLE_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC | RecvFlags::WAITALL;
        let received = retry_on_intr(|| {
            rustix::net::recvmsg(
                &self.socket,
                &mut [IoSliceMut::new(&mut length)],
                &mut control,
                flags,
            )
        });
        if !received.is_ok_and(|received| received.bytes == length.len()) {
            return Ok(None);
        }
        let mut handles = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                handles.extend(rights);
            }
        }
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        self.socket.read_exact(&mut body)?;
        Ok(Some((postcard::from_bytes(&body).map_err(io::Error::other)?, handles)))
    }

    /// Sleeps until there is something to receive. A blocked `recvmsg` would also be woken, for
    /// nothing, each time that the other side takes a message.
    pub fn wait(&self) {
        _ = rustix::event::poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], None);
    }

    /// Tells the other side that no more will come.
    pub fn close(&self) {
        _ = self.socket.shutdown(std::net::Shutdown::Write);
    }

    /// Closes, and returns whether the other side ended in good order.
    pub fn close_and_wait(&mut self) -> bool {
        self.close();
        let mut last_words = Vec::new();
        _ = self.socket.read_to_end(&mut last_words);
        last_words.ends_with(&GOODBYE)
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
