//! For the command.
