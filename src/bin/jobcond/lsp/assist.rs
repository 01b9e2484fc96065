//! Completion and hover.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, Hover, MarkupContent, MarkupKind, Position,
    TextEdit,
};
use jobcond::complete::{Completion, CompletionKind};

use super::client::Client;
use super::server::FileView;

impl FileView<'_> {
    /// `None` leaves the place to other servers.
    pub(super) fn completions(&self, position: Position) -> Option<CompletionList> {
        let completions = self.file.complete(self.document.offset(position));
        let range = self.document.range(completions.range());
        let item = |candidate: &Completion| CompletionItem {
            text_edit: Some(TextEdit::new(range, candidate.text().to_owned()).into()),
            ..described(candidate, self.client)
        };
        let items: Vec<_> = completions.candidates().iter().map(item).collect();
        (!items.is_empty()).then(|| CompletionList {
            // The next letter may bring those of another dialect.
            is_incomplete: true,
            items,
            ..CompletionList::default()
        })
    }

    pub(super) fn hover(&self, position: Position) -> Option<Hover> {
        let hover = self.file.hover(self.document.offset(position))?;
        Some(Hover {
            contents: markup(hover.markdown(), self.client.hovers_in_markdown).into(),
            range: Some(self.document.range(hover.span())),
        })
    }
}

fn described(candidate: &Completion, client: &Client) -> CompletionItem {
    let (kind, rank) = match candidate.kind() {
        CompletionKind::Value => (CompletionItemKind::EnumMember, 0),
        CompletionKind::Name => (CompletionItemKind::Variable, 0),
        CompletionKind::Key => (CompletionItemKind::Field, 1),
        _ => (CompletionItemKind::Function, 2),
    };
    // Any other help comes from a CRD or a rule file, and stays text.
    let is_ours = matches!(
        candidate.kind(),
        CompletionKind::Function | CompletionKind::Modifier
    );
    let is_markdown = client.completes_in_markdown && is_ours;
    CompletionItem {
        label: candidate.text().to_owned(),
        kind: Some(kind),
        detail: candidate.usage().map(str::to_owned),
        documentation: candidate
            .help()
            .map(|help| markup(help, is_markdown).into()),
        sort_text: Some(format!("{rank}{}", candidate.text())),
        ..CompletionItem::default()
    }
}

fn markup(text: &str, is_markdown: bool) -> MarkupContent {
    let kind = if is_markdown {
        MarkupKind::Markdown
    } else {
        MarkupKind::PlainText
    };
    MarkupContent::new(kind, text.to_owned())
}
